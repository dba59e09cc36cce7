package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// borrowTransport lets a bare repository reach a remote as the repository that it lies in does. Those
// settings are copied to a file, since on a command line others could read them. The global ones apply anyway.
func borrowTransport(ctx context.Context, bare string) error {
	const name, keys = "transport", `^(url|http|credential|ssh)\.|^core\.sshcommand$`
	// This fails where there are none, and outside a repository.
	entries, _ := Fields(ctx, filepath.Dir(bare), "config", "--local", "--includes", "-z", "--get-regexp", keys)
	var settings strings.Builder
	for _, entry := range entries {
		settings.WriteString(asSetting(entry))
	}
	if err := os.WriteFile(filepath.Join(bare, name), []byte(settings.String()), 0o600); err != nil {
		return err
	}
	_, err := Run(ctx, bare, "config", "--file=config", "include.path", name)
	return err
}

// asSetting writes one entry of `git config -z` in the syntax of a configuration file.
func asSetting(entry string) string {
	key, value, hasValue := strings.Cut(entry, "\n")
	if !hasValue {
		value = "true"
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	lastDot := strings.LastIndexByte(key, '.')
	section, subsection, hasSubsection := strings.Cut(key[:lastDot], ".")
	if hasSubsection {
		section += ` "` + escape(subsection) + `"`
	}
	return fmt.Sprintf("[%s]\n\t%s = \"%s\"\n", section, key[lastDot+1:], escape(value))
}
