package git

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// HasCredentials reports whether a remote's address holds a password, or a token in place of the user's name.
func HasCredentials(remote string) bool {
	parsed, err := url.Parse(remote)
	if err != nil { // Git takes a password that is not escaped
		_, rest, _ := strings.Cut(remote, "://")
		user, _, found := strings.Cut(rest, "@")
		return found && strings.Contains(user, ":")
	}
	_, hasPassword := parsed.User.Password()
	return hasPassword || isToken(parsed.User.Username())
}

// isToken knows the tokens of GitHub and GitLab by their documented prefixes.
func isToken(name string) bool {
	prefixes := []string{"ghp_", "gho_", "ghu_", "ghs_", "github_pat_", "glpat-"}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// ObjectFormat is the hash function of a repository. Two repositories can talk only if they have the same.
type ObjectFormat string

// The formats that Git has.
const (
	SHA1   ObjectFormat = "sha1"
	SHA256 ObjectFormat = "sha256"
)

// FormatOf returns the format that an object's ID is in.
func FormatOf(id string) ObjectFormat {
	if len(id) == 64 {
		return SHA256
	}
	return SHA1
}

// ownRepository names a bare repository outright, as safe.bareRepository may demand.
const ownRepository = "--git-dir=."

// InitBare makes a bare repository for comet's own use, or keeps the one that is there if it has this format.
func InitBare(ctx context.Context, dir string, format ObjectFormat) error {
	config, err := os.ReadFile(filepath.Join(dir, "config"))
	if err == nil && strings.Contains(string(config), "objectformat = sha256") != (format == SHA256) {
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
	}
	_, err = Run(ctx, filepath.Dir(dir),
		"init", "--quiet", "--bare", "--template=", "--object-format="+string(format), dir)
	if err != nil {
		return err
	}
	return borrowTransport(ctx, dir)
}

// InitBareFor is InitBare in the format of a remote, which it asks. It changes nothing there.
func InitBareFor(ctx context.Context, dir, remote string) error {
	if err := InitBare(ctx, dir, SHA1); err != nil {
		return err
	}
	listed, err := Run(ctx, dir, ownRepository, "ls-remote", "--", remote)
	if err != nil {
		return err
	}
	if id, _, found := strings.Cut(listed, "\t"); found {
		return InitBare(ctx, dir, FormatOf(id))
	}
	// An empty remote shows its format only by whom it would let push.
	if err := InitBare(ctx, dir, SHA256); err != nil {
		return err
	}
	rehearsal := append(PlainPush(), "--dry-run", "--", remote, ":refs/comet/none")
	if Succeeds(ctx, dir, append([]string{ownRepository}, rehearsal...)...) {
		return nil
	}
	return InitBare(ctx, dir, SHA1)
}

// PlainPush starts a push of comet's own refs, without the hook, signature and extras that the user's pushes may have.
func PlainPush() []string {
	return []string{"push", "--quiet", "--no-verify", "--no-signed", "--no-follow-tags", "--recurse-submodules=no"}
}
