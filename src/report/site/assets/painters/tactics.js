// Paints tactics: the map, its units, their plans and what each step did.
