package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/knadh/koanf/parsers/toml/v2"
	"github.com/knadh/koanf/providers/file"
	"github.com/knadh/koanf/v2"
)

// configFile is the path given to --config. One file may hold the keys of every command.
type configFile string

// BeforeResolve is kong's hook; it makes the file a source of flag values.
func (configFile) BeforeResolve(ctx *kong.Context, trace *kong.Path) error {
	path, _ := ctx.FlagValue(trace.Flag).(configFile)
	if path == "" {
		return nil
	}
	settings := koanf.New(".")
	if err := settings.Load(file.Provider(string(path)), toml.Parser()); err != nil {
		return fmt.Errorf("--config %s: %w", path, err)
	}
	known := configKeys(ctx.Model)
	for _, key := range settings.Keys() {
		if !slices.Contains(known, key) {
			return fmt.Errorf("--config %s: unknown key %q; the keys are %s", path, key, strings.Join(known, ", "))
		}
	}
	ctx.AddResolver(kong.ResolverFunc(func(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
		if slices.ContainsFunc(flag.Envs, isSet) {
			return nil, nil // kong would let the file beat the variable
		}
		return settings.Get(flag.Name), nil
	}))
	return nil
}

func isSet(variable string) bool {
	_, ok := os.LookupEnv(variable)
	return ok
}

func configKeys(app *kong.Application) []string {
	keys := map[string]bool{}
	for _, command := range app.Leaves(false) {
		for _, flag := range command.Flags {
			keys[flag.Name] = true
		}
	}
	return slices.Sorted(maps.Keys(keys))
}
