//! Answers, readers and crashes, all around the moment at which a round ends.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use fastrand::Rng;
use tokio::time::sleep;

use super::*;

const INSTANCES: usize = 3;
const PLAYERS: usize = 8;
const PUZZLES: usize = 6;
const PRIZES: [u64; 5] = [50, 40, 30, 20, 10];

/// Sends an answer to every instance at once, with different keys, and returns whether it was told to be late.
async fn is_late(answer: Call) -> bool {
    let copies = (0..INSTANCES).map(|instance| answer.on(instance).new_key().settle(INSTANCES));
    let verdicts: Vec<Value> = join_all(copies).await.iter().map(Reply::ok).collect();
    assert!(
        verdicts.iter().all(|verdict| verdict["correct"] == true && *verdict == verdicts[0]),
        "{verdicts:?}"
    );
    verdicts[0]["late"].as_bool().unwrap()
}

#[tokio::test]
async fn each_answer_is_ranked_or_late_and_each_prize_is_paid_once() {
    let mut app = TestApp::with().instances(INSTANCES).redis_config(DURABLE).start().await;
    app.set_clock(START).await;
    let host = app.host().await;
    let mut plan = plan_with("puzzles", json!(vec![plan()["puzzles"][0].clone(); PUZZLES]));
    plan["prizes"] = json!(PRIZES);
    let round = TestRound::set(&host, plan).await;

    let (mut players, mut answers) = (vec![], vec![]);
    for number in 0..PLAYERS {
        let player = app.player(&format!("Player {number}")).await;
        round.solve(&app, &player, 0).await;
        let mut own = vec![];
        for index in 1..PUZZLES {
            let puzzle = round.open(&player, index).await;
            own.push(player.submit(&puzzle, &round.solution(&app, &player, index).await));
        }
        players.push(player);
        answers.push(own);
    }
    app.set_clock("2030-03-04T12:19:58.5Z").await;

    let (final_standings, is_calm) = (RefCell::new(None::<Value>), Cell::new(false));
    let watch = async |instance: usize| {
        while !is_calm.get() {
            let seen = host.on(instance).get(&round.path).settle(INSTANCES).await.ok();
            if seen["state"] == "closed" {
                let first = final_standings.borrow_mut().get_or_insert(seen["standings"].clone()).clone();
                assert_eq!(seen["standings"], first);
            }
            sleep(Duration::from_millis(50)).await;
        }
    };
    // Returns how many of a player's answers were not called late. The last waits until the end is known.
    let play = async |(mut answers, seed): (Vec<Call>, u64)| {
        let (mut rng, last, mut in_time) = (Rng::with_seed(seed), answers.pop().unwrap(), 1);
        for answer in answers {
            sleep(Duration::from_millis(rng.u64(0..900))).await;
            in_time += u64::from(!is_late(answer).await);
        }
        until("the round has ended", async || final_standings.borrow().is_some()).await;
        assert!(is_late(last).await);
        in_time
    };
    let havoc = async {
        let mut rng = Rng::with_seed(500);
        for victim in [0, INSTANCES, 1, 2, INSTANCES, 0, INSTANCES, 1] {
            sleep(Duration::from_millis(rng.u64(50..350))).await;
            if victim == INSTANCES {
                app.redis().restart().await;
            } else {
                app.kill(victim);
                app.launch(victim).await;
            }
        }
    };
    let storm = async {
        let (in_time, ()) = tokio::join!(join_all(answers.into_iter().zip(1..).map(play)), havoc);
        is_calm.set(true);
        in_time
    };
    let (in_time, _) = tokio::join!(storm, join_all((0..INSTANCES).map(watch)));

    let standings = host.read(&round.path).await["standings"].take();
    assert_eq!(Some(&standings), final_standings.borrow().as_ref());
    for (player, in_time) in players.iter().zip(in_time) {
        let row = standings.as_array().unwrap().iter().find(|row| row["name"] == player.name).unwrap();
        assert_eq!(row["solved"], in_time, "{row}");

        for reward in player.read("/api/rewards").await["rewards"].as_array().unwrap() {
            all((0..INSTANCES).map(|instance| player.claim(reward).on(instance).new_key())).await;
        }
        let prize = PRIZES.get(row["rank"].as_u64().unwrap() as usize - 1).unwrap_or(&0);
        assert_eq!(player.read("/api/me").await["score"], PUZZLES as u64 * 10 + prize);
    }
    app.run(&["check"]).await.ok();
}

#[tokio::test]
async fn a_settlement_that_stopped_halfway_is_finished_and_pays_nobody_twice() {
    let (app, host) = league().await;
    let round = TestRound::set(&host, plan()).await;
    let (ada, bo) = tokio::join!(app.player("Ada"), app.player("Bo"));
    round.solve_after(&app, &ada, 0, 1).await;
    round.solve_after(&app, &bo, 0, 3).await;
    app.set_clock(END).await;
    ada.claim(&prizes(&ada).await[0]).await.ok();

    // As a backup has it that read the round just before its prizes were granted.
    let record: String = app.query(&["HGET", "solveonce:rounds", &round.id]).await;
    let unsettled = record.replace(r#""settled":true"#, r#""settled":false"#);
    assert_ne!(unsettled, record);
    app.query::<()>(&["HSET", "solveonce:rounds", &round.id, &unsettled]).await;
    app.query::<()>(&["ZADD", "solveonce:unsettled-rounds", "0", &round.id]).await;

    assert_eq!((prizes(&ada).await.len(), prizes(&bo).await.len(), ada.balance().await), (0, 1, 30));
    assert_eq!(app.query::<String>(&["HGET", "solveonce:rounds", &round.id]).await, record);
}
