//! The module "vxcook".

use std::fs;
use std::path::Path;

use vxcook_core::game::Game;
use vxcook_core::playtest::Playtest;

use super::harness::{DEMO, Log, Run};
use crate::project::assert_says;

fn with_library(source: &str) -> String {
    format!(
        "import {{ game }} from 'vxcook'; const TOWN = 'HARBOR_TOWN', log = console.log;\n{source}"
    )
}

fn start(source: &str) -> Run {
    Run::new(&with_library(source))
}

#[test]
fn without_hooks_it_sends_the_playtests_own_ops() {
    let goldens = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../goldens");
    for name in ["town", "indoors", "coast", "woods", "battle"] {
        let tape = fs::read_to_string(goldens.join(format!("{name}.tape"))).unwrap();
        let tape = tape.replace(';', ",");
        let (mut due, game) = (Log::new(), Game::open(&mut &DEMO[..]).unwrap());
        due.play(&mut Playtest::new(game, None).unwrap(), &tape);
        assert!(start("").play(&tape).log.ops == due.ops, "{name}");
    }
}

#[test]
fn hooks_hear_of_starting_entering_stepping_and_talking() {
    let mut run = start(
        "game.onStart(() => log('start'));
        game.onEnter('COAST_ROAD', () => log('road'));
        game.onEnter(TOWN, ({ x, y }) => log('enter', x, y));
        game.onStep(TOWN, ({ x }) => log('step', x));
        game.onTalk(TOWN, 'KEEPER', (text) => log(text.slice(0, 10)));
        game.onTalk(TOWN, { x: 9, y: 2 }, () => log('sign'));",
    );
    let heard = run.play("walk r 2; press a").printed();
    assert_eq!(
        heard,
        ["start", "enter 10 12", "step 11", "step 12", "Edit a map"]
    );
    let heard = run
        .play("goto HARBOR_TOWN 10 2; press l; wait 9; press a")
        .printed();
    assert_eq!(heard, ["enter 10 2", "sign"]);
    assert!(!run.has_sent("UiText"));
}

#[test]
fn a_question_gives_the_choice_and_b_gives_the_last() {
    for (buttons, due) in [
        ("press a", "X"),
        ("press d; press a", "Y"),
        ("press b", "Z"),
    ] {
        let mut run =
            start("game.onStart(async () => log(await game.choose('Hm', ['X', 'Y', 'Z'])));");
        assert_eq!(run.play("wait 20").play(buttons).printed(), [due]);
    }
}

#[test]
fn a_scene_holds_the_player_and_moves_hides_and_warps() {
    let mut run = start(
        "game.onStart(async () => {
            await game.move('KEEPER', 'left', 2);
            log(game.locate('KEEPER').x, game.player.y);
            game.hide('KEEPER');
            await game.warp('HARBOR_HOUSE', 3, 5, 'up');
            log(game.player.map, game.player.facing);
            await game.warp(TOWN, 12, 12);
        });
        game.onMenu(() => { game.show('KEEPER'); log(game.locate('KEEPER').x); });",
    );
    assert_eq!(
        run.play("hold d 60; wait 30").printed(),
        ["11 12", "HARBOR_HOUSE up"]
    );
    assert_eq!(
        run.play("walk r 1; walk l 1; press start").printed(),
        ["13"]
    );
    assert_eq!(run.play("hold r 60").place(), "HARBOR_TOWN 12 12");
}

#[test]
fn an_edit_keeps_the_players_place_and_the_state_even_through_an_error() {
    let mut run =
        start("game.onStep(TOWN, () => { game.state.steps = (game.state.steps ?? 0) + 1; });");
    run.play("walk r 2")
        .edit(&with_library("oops();"))
        .play("wait 1")
        .failure();
    let next = "game.onStart(() => log('again')); game.onMenu(() => log(game.state));";
    let printed = run
        .edit(&with_library(next))
        .play("wait 1; press start")
        .printed();
    assert_eq!(printed, ["{\"steps\":2}"]);
    assert_eq!(run.place(), "HARBOR_TOWN 12 12");
    assert!(!run.has_sent("Reset"));
}

#[test]
fn a_wrong_name_is_an_error_at_its_line() {
    for (source, words) in [
        (
            "game.onEnter('harbor town', log);",
            "write it as HARBOR_TOWN",
        ),
        (
            "game.onTalk(TOWN, 'KEPER', log);",
            "it has GARDENER, KEEPER",
        ),
        ("game.onDoor(TOWN, 'NOWHERE', log);", "no map `NOWHERE`"),
        (
            "game.onStart(() => game.move('player', 'north'));",
            "not up, down",
        ),
        (
            "game.onStart(() => game.face('HOST', 'up'));",
            "nobody called `HOST`",
        ),
        (
            "game.onStart(() => game.choose('?', []));",
            "1 to 5 choices",
        ),
    ] {
        assert_says(
            start(source).play("wait 2").failure(),
            &[words, "game.js:2:"],
        );
    }
}
