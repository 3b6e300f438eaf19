//! Runs steps on the real pallet-revive: one JSON step a line on stdin, one JSON observation a line on stdout.
//! The types of both are in test/conformance/steps.ts.

mod observer;
mod runtime;
mod steps;
mod world;

use observer::Observer;
use serde::Deserialize;
use serde_json::json;
use sp_io::TestExternalities;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    Configuration,
    Genesis(world::Genesis),
    Step(steps::Step),
}

fn main() {
    // Unoptimized, 26 nested frames overflow the main thread's stack.
    std::thread::Builder::new().stack_size(1 << 28).spawn(serve).unwrap().join().unwrap();
}

fn serve() {
    let mut chain = TestExternalities::default();
    let mut observer = Observer::default();
    for line in std::io::stdin().lines() {
        let answer = match serde_json::from_str(&line.unwrap()).expect("a request") {
            Request::Configuration => runtime::configuration(),
            Request::Genesis(genesis) => {
                chain = genesis.build();
                chain.execute_with(|| json!(world::describe(&observer)))
            }
            Request::Step(step) => chain.execute_with(|| {
                let result = steps::run(step, &mut observer);
                let events = world::take_events();
                json!({
                    "result": result,
                    "events": events,
                    "world": world::describe(&observer),
                    "reached": std::mem::take(&mut observer.reached),
                })
            }),
        };
        println!("{answer}");
    }
}
