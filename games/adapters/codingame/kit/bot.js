// A CodinGame bot to start from. readline() returns the next line of input, as it does on CodinGame.
// The game's statement says what the input holds, and which actions there are.

// Read the game's initial input here.

while (true) {
  // Read all of this turn's input here.
  const firstLine = readline();
  console.error(firstLine);

  console.log("WAIT");
}
