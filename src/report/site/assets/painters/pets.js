// Paints pets: the teams, a shop, and battles blow by blow.
