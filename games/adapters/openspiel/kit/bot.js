// An OpenSpiel bot to start from. `botbout show RECORD --turn N --state` prints a whole state.
const { play, randomChoice } = require("./botbout_core.js");

// state.legal_actions has your moves, and state.action_names has their names.
function chooseAction(state) {
  return randomChoice(state.legal_actions);
}

play((state) => ({ action: chooseAction(state) }));
