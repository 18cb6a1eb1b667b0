package main

import "fmt"

// completionScripts make a shell ask hsqld itself, and offer files where it has no answer.
var completionScripts = map[string]string{
	"bash": "complete -o default -C hsqld hsqld",
	"zsh":  "autoload -U +X bashcompinit && bashcompinit\ncomplete -o default -C hsqld hsqld",
	"fish": "complete -c hsqld -a '(env COMP_LINE=(commandline -cp) hsqld)'",
}

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of ${enum}."`
}

func (*completionCommand) Help() string {
	return `Add one of these lines to the shell's start-up file. hsqld must be on PATH.

Examples:

  eval "$(hsqld completion bash)"
  eval "$(hsqld completion zsh)"
  hsqld completion fish | source`
}

func (c *completionCommand) Run() error {
	_, err := fmt.Println(completionScripts[c.Shell])
	return err
}
