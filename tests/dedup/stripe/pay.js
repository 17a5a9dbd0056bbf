// Makes one payment with Stripe's own client, against the test's server on this machine, and prints the result.
// Apart from the address, the client has its default settings: it makes its own key and retries by itself.
import Stripe from 'stripe';

const port = Number(process.argv[2]);
const stripe = new Stripe('sk_test_unused', { host: '127.0.0.1', port, protocol: 'http' });
const payment = await stripe.paymentIntents.create({ amount: 700, currency: 'eur' });
console.log(payment.id, payment.lastResponse.headers['idempotent-replayed']);
