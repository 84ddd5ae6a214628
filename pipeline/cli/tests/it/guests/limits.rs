//! Whatever a script does wrong, it gets a message and the next edit plays.

use super::harness::Run;
use crate::project::assert_says;

#[test]
fn each_fault_names_its_place_on_screen_and_the_next_edit_carries_on() {
    let steps = "over 5 million steps";
    for (body, words) in [
        ("null.x", "TypeError"),
        ("for (;;) {}", steps),
        ("for (;;) try { for (;;) {} } catch {}", steps),
        ("for (;;) voxel.cam(1, 2)", steps),
        ("for (;;) console.log(1)", steps),
        ("for (;;) voxel.save('')", steps),
        ("/(a+)+b/.test('a'.repeat(50))", steps),
        ("(async () => { await 0; for (;;); })()", steps),
        ("const f = () => f() + 1; f()", "512 KiB of stack"),
        (
            "for (let all = [];;) all = [all, 'x'.repeat(1000) + all.length]",
            "out of memory",
        ),
        ("new ArrayBuffer(2 ** 30)", "out of memory"),
        (
            "(async () => { await 0; throw new Error('late'); })()",
            "Error: late",
        ),
        ("voxel.save('x'.repeat(128 * 1024 + 1))", "at most 128 KiB"),
        ("voxel.save({})", "takes a string"),
    ] {
        let mut run = Run::new(&format!(
            "let n = 0; function frame() {{\nif (n++) {{ {body}; }} }}"
        ));
        assert_says(run.play("wait 3").failure(), &[words, "game.js:2:"]);
        assert!(run.has_sent("game.js:2:"), "{body}");
        run.outside.borrow_mut().printed.clear();
        run.edit("function frame() { console.log('on'); }");
        assert_eq!(run.play("wait 1").printed(), ["on"], "{body}");
    }
}

#[test]
fn faults_without_a_stack_get_a_message_too() {
    for (source, words) in [
        ("let x = ;", "game.js:1:"),
        ("throw 7", "threw 7"),
        ("throw { toString() { for (;;) {} } }", "has no text"),
        ("", "globalThis.frame is not a function"),
        ("for (;;) {}", "over 50 million steps"),
        (
            "try { new ArrayBuffer(2 ** 30); } catch {}",
            "out of memory",
        ),
        (
            "const f = () => Promise.resolve().then(f).catch(f); f()",
            "error",
        ),
        ("JSON.parse('['.repeat(1e6))", "stack"),
        ("(async () => { for (;;) await 0; })()", "million steps"),
        ("async function f() { await f(); } f()", "stack"),
        ("import 'node:fs'", "game.js cannot import \"node:fs\""),
        ("import './gone.js'", "no such .js"),
        ("import '../up.js'", "outside the project"),
    ] {
        assert_says(Run::new(source).play("wait 1").failure(), &[words]);
    }
}

#[test]
fn a_tick_that_is_slow_by_the_clock_is_stopped() {
    let mut run = Run::new("function frame() { for (let n = 0; n < 1e5; n++); }");
    run.play("wait 1").printed();
    run.outside.borrow_mut().pace = 20;
    assert_says(run.play("wait 1").failure(), &["over 30 seconds"]);
}

#[test]
fn garbage_in_cycles_does_not_count_against_a_large_game() {
    let mut run = Run::new(
        "const kept = new Uint8Array(20 << 20);
        function frame() { const a = { bytes: new Uint8Array(100000) }; a.self = a; }",
    );
    run.play("wait 200").printed();
}

#[test]
fn there_is_no_way_out() {
    let mut run = Run::new(
        "function frame() {}
        const names = 'std os require process fetch XMLHttpRequest WebSocket setTimeout print';
        console.log(names.split(' ').filter((name) => name in globalThis).length);",
    );
    assert_eq!(run.play("wait 1").printed(), ["0"]);
}

#[test]
fn no_argument_to_an_op_harms_the_host() {
    let mut run = Run::new(
        r#"const odd = [undefined, null, NaN, Infinity, -1, 0, 1, 2, 3, 4, 15, 2 ** 31, 2 ** 31 - 1, 1e300,
            "\ud800", "é\n\t".repeat(5000), {}, [], Symbol(), 1n, { valueOf: () => voxel.sky(1) }];
        const pick = (all) => all[Math.floor(Math.random() * all.length)];
        const names = Object.keys(voxel).filter((name) => !/data|save|load/.test(name));
        function frame() {
            for (let n = 0; n < 40; n++) {
                const given = Array.from({ length: pick([0, 7, 7, 7, 9]) }, () => pick(odd));
                try { voxel[pick(names)](...given); } catch (error) { if (!(error instanceof TypeError)) throw error; }
            }
        }"#,
    );
    for _ in 0..300 {
        run.play("wait 1").printed();
        let runtime = &mut run.log.runtime;
        runtime.render_audio(&mut [0; 128]);
        runtime.tick();
        runtime.frame().unwrap();
    }
    assert!(run.log.ops.len() > 5000);
}
