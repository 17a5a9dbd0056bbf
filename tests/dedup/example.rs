//! `examples/payment.rs`: the tracker and the layer work together as they are shipped.

#[path = "../../examples/payment.rs"]
#[expect(dead_code, reason = "the test has its own Redis, so it does not call `main`")]
mod payment;

use std::sync::atomic::Ordering;

use solveonce::client::RequestState;

use crate::redis_server::Redis;

#[tokio::test]
async fn a_payment_whose_response_is_lost_completes_and_is_charged_once() {
    let redis = Redis::start().await;
    let record = payment::serve_and_pay(&redis.url()).await.unwrap();
    assert_eq!(record.state, RequestState::Completed);
    assert!(format!("{:?}", record.outcome.body).contains("700"));
    assert_eq!(payment::CHARGES.load(Ordering::SeqCst), 1);
}
