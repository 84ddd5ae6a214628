// The Workshop Key: a short quest on the demo world.
// Run `vxcook cook --play`, then edit this file and save it. The game reloads around you.

import { game } from "vxcook";

const TOWN = "HARBOR_TOWN";
const WORKSHOP = "HARBOR_WORKSHOP";

// Whatever is put here is saved with the game.
const state = game.state;

game.onStart(async () => {
  if (game.hasSave() && (await game.ask("Continue from your save?"))) {
    game.resume();
    return;
  }
  await game.say("Someone is shouting by the workshop.");
});

game.onTalk(TOWN, "KEEPER", async () => {
  if (state.doorOpen) {
    await game.say("Go on in. Mind the cat.");
  } else if (state.hasKey) {
    await game.say("That is the one! Try it in the door.");
    // He makes way for a player who has come from the square.
    if (game.player.x < game.locate("KEEPER").x && game.player.y === 12) {
      await game.move("KEEPER", "up");
      await game.move("KEEPER", "right", 2);
      game.face("KEEPER", "left");
    }
  } else {
    state.knowsOfKey = true;
    await game.say("I locked the builder in, and a puffin flew off with my key.\fAsk at the pier!");
  }
});

game.onTalk(TOWN, "FISHER", async (usualText) => {
  if (!state.knowsOfKey || state.hasKey) return game.say(usualText);
  if (!(await game.ask("My only catch today is a key. Want it?"))) {
    return game.say("Then it goes in the soup.");
  }
  state.hasKey = true;
  game.sound("ledge");
  await game.say("You got the WORKSHOP KEY!");
});

// A door stays shut if its hook answers false.
game.onDoor(TOWN, WORKSHOP, async () => {
  if (state.doorOpen) return true;
  if (!state.hasKey) {
    await game.say("It is locked.");
    return false;
  }
  state.doorOpen = true;
  await game.say("The WORKSHOP KEY turns.");
  return true;
});

game.onDoor("HARBOR_HOUSE", WORKSHOP, async () => {
  if (!state.doorOpen) await game.say("These stairs are bolted from the other side.");
  return state.doorOpen === true;
});

game.onEnter(WORKSHOP, async () => {
  if (state.finished) return;
  await game.move("player", "up", 2);
  game.face("BUILDER", "down");
  await game.say("Daylight! Thank you. I will have a word with that keeper.");
  game.hide("BUILDER");
  game.hide("KEEPER", TOWN);
  state.finished = true;
  console.log("quest finished");
  await game.say("THE END\fPress START to save.");
});

game.onMenu(async () => {
  const choice = await game.choose("What now?", ["SAVE", "BAG", "GO HOME", "BACK"]);
  if (choice === "SAVE") await game.say(game.save() ? "Saved." : "That did not save.");
  if (choice === "BAG") await game.say(state.hasKey ? "The WORKSHOP KEY." : "Only sand.");
  if (choice === "GO HOME") await game.warp(TOWN, 10, 12, "down");
});
