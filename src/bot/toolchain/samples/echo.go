// Prints the file that its argument names.
package main

import "os"

func main() {
	state, err := os.ReadFile(os.Args[1])
	if err != nil {
		panic(err)
	}
	os.Stdout.Write(state)
}
