echo oops
