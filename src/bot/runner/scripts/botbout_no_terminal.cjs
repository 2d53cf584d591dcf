// Loaded before a Node program whose stdout is a terminal, so that it behaves as it would on a pipe.
"use strict";

require("tty").WriteStream.prototype.isTTY = false;
