import { test, visit, expect } from "../support";
import { start } from "../support/flow";
test("shots", {tag:"@phone"}, async ({ page, player, consoleCheck }, info) => {
  test.setTimeout(120000);
  consoleCheck.allowStatus(400,401,409);
  const p = info.project.name;
  const shot = (n: string) => page.screenshot({ path: `/tmp/flow-shots/${p}-${n}.png`, fullPage: true, animations: "disabled", ...(p=="phone" && n!="empty" ? {clip:{x:0,y:0,width:360,height:1400}}:{}), scale: "css" });
  await visit(page, "/flow"); await shot("empty");
  for (const [e, scheme] of [["twenty","light"],["timeout","light"],["token","dark"],["offline","dark"]] as const) {
    await page.emulateMedia({ colorScheme: scheme });
    await start(page, e);
    await expect(page.getByTestId("flow-verdict")).toHaveText("Running").catch(()=>{});
    await expect(page.getByTestId("flow-verdict")).toHaveText("As promised", {timeout:20000});
    await page.waitForTimeout(500);
    if (e=="token") await page.getByText("Every attempt").click();
    await page.evaluate(()=>scrollTo(0,0));
    await shot(e);
  }
  await player.earnReward(); await player.earnReward(); await visit(page, "/rewards");
  await page.getByTestId("reward-claim").first().click(); await page.getByTestId("bonus-claim").click(); await page.waitForTimeout(1000);
  await page.screenshot({ path: `/tmp/flow-shots/${p}-rewards.png`, scale:"css" });
});
