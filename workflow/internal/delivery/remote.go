package delivery

import (
	"cmp"
	"context"
	"net/url"
	"os/exec"
	"strings"

	"comet/engine/fault"
	"comet/engine/git"
)

// remote is one of the repository's remotes, after insteadOf and pushInsteadOf.
type remote struct {
	name, fetch string
	// push is the first address that a push goes to. Any others are taken for mirrors.
	push string
}

func findRemote(ctx context.Context, dir, name string) (remote, error) {
	fetch, err := git.Run(ctx, dir, "remote", "get-url", name)
	if err != nil {
		return remote{}, fault.New("REMOTE_UNAVAILABLE", "there is no remote named %s", name).
			Hint("Add it with `git remote add`, or deliver with the action local or merge.")
	}
	push, err := git.Run(ctx, dir, "remote", "get-url", "--push", name)
	return remote{name, fetch, push}, err
}

// findPushRemote is findRemote for a remote whose address will be stored and shown.
func findPushRemote(ctx context.Context, dir, name string) (remote, error) {
	found, err := findRemote(ctx, dir, name)
	if err == nil && git.HasCredentials(found.push) {
		return remote{}, fault.New("DELIVERY_INVALID", "the address of %s holds credentials", name).
			Hint("Move them to a Git credential helper.")
	}
	return found, err
}

// pushedTo returns what to ask about a push. The name is better than the address, as the remote's settings go with it.
func (r remote) pushedTo() string {
	if r.push == r.fetch {
		return r.name
	}
	return r.push
}

// repository is a repository on GitHub, GitLab or their like.
type repository struct {
	// host serves its pages, and may have a port. It is "" behind an SSH alias that could not be looked up.
	host string
	// path is OWNER/NAME, with any subgroups.
	path string
}

func (r repository) String() string { return strings.TrimPrefix(r.host+"/"+r.path, "/") }

// holds reports whether a page, such as a pull request's, belongs to the repository.
func (r repository) holds(page *url.URL) bool {
	host, _, _ := strings.Cut(r.host, ":")
	// SSH is often served under a name of its own, below that of the pages.
	sameHost := host == "" || strings.HasSuffix("."+host, "."+strings.ToLower(page.Hostname()))
	return sameHost && strings.HasPrefix(strings.ToLower(page.Path), "/"+strings.ToLower(r.path)+"/")
}

// repositories returns where a pull request from a remote's branch may be: in the remote's own repository, or in
// that of another remote on its host, as a fork's upstream is. A remote on this machine has none.
func repositories(ctx context.Context, dir, name string) (found []repository) {
	others, _ := git.Run(ctx, dir, "remote") // with no list, the remote's own is still known
	seen := map[string]bool{}
	for i, name := range append([]string{name}, strings.Fields(others)...) {
		r, _ := findRemote(ctx, dir, name) // one that is gone has no address
		for _, address := range []string{r.push, r.fetch} {
			if seen[address] {
				continue
			}
			seen[address] = true
			hosted, isHosted := repositoryAt(address, func(alias string) string { return sshHost(ctx, alias) })
			if isHosted && !seen[hosted.String()] && (i == 0 || len(found) > 0 && hosted.mayShareHost(found[0])) {
				seen[hosted.String()] = true
				found = append(found, hosted)
			}
		}
	}
	return found
}

func (r repository) mayShareHost(other repository) bool {
	return r.host == other.host || r.host == "" || other.host == ""
}

// repositoryAt reads an address as git-clone(1) describes them. realHost looks up the host name of SSH.
func repositoryAt(address string, realHost func(string) string) (repository, bool) {
	host, path, found := strings.Cut(address, ":")
	overSSH := true
	if strings.Contains(address, "://") {
		parsed, err := url.Parse(address)
		if err != nil {
			return repository{}, false
		}
		host, path, overSSH = parsed.Hostname(), parsed.Path, strings.Contains(parsed.Scheme, "ssh")
		if parsed.Scheme == "https" {
			host = strings.TrimSuffix(parsed.Host, ":443")
		}
	} else if !found || len(host) == 1 || strings.Contains(host, "/") { // a folder, perhaps on a drive
		return repository{}, false
	}
	if host = host[strings.LastIndexByte(host, '@')+1:]; host == "" {
		return repository{}, false
	}
	if overSSH {
		host = pagesHost(realHost(host))
	}
	return repository{strings.ToLower(host), strings.TrimSuffix(strings.Trim(path, "/"), ".git")}, true
}

// pagesHost returns the host whose SSH is served at a name, or "" for an alias such as work or github.com-work.
func pagesHost(name string) string {
	lastDot := strings.LastIndexByte(name, '.')
	if lastDot < 0 || strings.ContainsAny(name[lastDot:], "-_") {
		return ""
	}
	// GitHub and GitLab offer SSH on port 443 under these names.
	return strings.TrimPrefix(strings.TrimPrefix(name, "ssh."), "altssh.")
}

// sshHost returns the HostName that the user's SSH configuration gives a name. With -G, ssh does not connect.
func sshHost(ctx context.Context, name string) string {
	ctx, cancel := context.WithTimeout(ctx, networkTimeout)
	defer cancel()
	settings, _ := exec.CommandContext(ctx, "ssh", "-G", "--", name).Output() // without ssh, the name stands
	_, rest, _ := strings.Cut("\n"+string(settings), "\nhostname ")
	host, _, _ := strings.Cut(rest, "\n")
	return cmp.Or(strings.TrimSpace(host), name)
}
