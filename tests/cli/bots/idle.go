// A VGDL bot without a kit. It stands still, if it has been given a state.
package main

import (
	"encoding/json"
	"os"
)

func main() {
	state, err := os.ReadFile(os.Args[1])
	if err != nil || !json.Valid(state) {
		os.Exit(1)
	}
	os.Stdout.WriteString(`{"action": "NIL"}`)
}
