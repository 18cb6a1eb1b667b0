package main

import (
	"crypto/rand"
	"errors"
	"os"
)

const rootPasswordVariable = "HSQLD_ROOT_PASSWORD"

// rootPassword is root's password and where it came from.
type rootPassword struct {
	text      string
	generated bool
}

func chooseRootPassword() (rootPassword, error) {
	text, ok := os.LookupEnv(rootPasswordVariable)
	switch {
	case !ok:
		return rootPassword{text: rand.Text(), generated: true}, nil
	case text == "":
		return rootPassword{}, errors.New(rootPasswordVariable + " is empty: set it to a password, or unset it to have one generated")
	}
	return rootPassword{text: text}, nil
}

// inShell is how to write the password in a shell command. One that the user chose is never printed.
func (p rootPassword) inShell() string {
	if p.generated {
		return p.text
	}
	return `"$` + rootPasswordVariable + `"`
}
