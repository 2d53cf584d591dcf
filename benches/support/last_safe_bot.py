"""The least that lasts long at Tron with NumPy: it takes the last direction that is safe."""

import numpy as np
from botbout_core import play

play(lambda state: {"direction": str(np.array(["up", *state["safe"]])[-1])})
