import type { Player } from "./player";
import type { Server } from "./server";

/** Gives `player` something in every list, among rivals whose names are long and in several scripts. */
export async function populate(server: Server, player: Player, newPlayer: (name: string) => Promise<Player>) {
  const [friend, asker, asked] = [await newPlayer("W".repeat(40)), await newPlayer("ليلى"), await newPlayer("美咲")];
  await server.run("make-host", player.name);
  await asked.send("PUT", "/api/me", { display_name: "Misaki the Unbeaten" });
  await friend.earnPoints("sudoku", "hard");
  await asker.earnPoints();
  await player.earnPoints("nonogram", "medium");
  await player.earnReward();
  await player.give(asker, 5);
  await friend.give(player, 12);
  await player.befriend(friend);
  await friend.befriend(player);
  await asker.befriend(player);
  await player.befriend(asked);
  return { friend };
}
