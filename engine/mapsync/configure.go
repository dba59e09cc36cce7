package mapsync

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"comet/engine/clones"
	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
)

// Address resolves a remote's name, URL or path to what will be stored.
func Address(ctx context.Context, p *project.Project, remote string) (string, error) {
	address, base := remote, p.Cwd
	if named, err := git.Run(ctx, p.Dir(), "remote", "get-url", "--", remote); err == nil && p.Repo != nil {
		address, base = named, p.Repo.Top
	}
	if _, err := os.Stat(filepath.Join(base, address)); err == nil && !filepath.IsAbs(address) && address != "" {
		address = filepath.Join(base, address)
	}
	if git.HasCredentials(address) {
		return "", fault.New("INVALID_ARGUMENT", "the remote's address holds credentials").
			Hint("Move them to a Git credential helper.")
	}
	isPathOrURL := filepath.IsAbs(address) || strings.Contains(address, ":")
	if !isPathOrURL || strings.HasPrefix(address, "-") || namesHelper(address) {
		return "", fault.New("INVALID_ARGUMENT", "%q is not a remote's name, a URL or a repository's path", remote).
			Hint("List the remotes with `git remote -v`.")
	}
	return address, nil
}

// namesHelper reports whether Git would hand the address to a program, as with ext::COMMAND.
func namesHelper(address string) bool {
	_, rest, _ := strings.Cut(address, ":")
	return strings.HasPrefix(rest, ":")
}

// Audience says who will be able to read the map, and what else travels with it.
func Audience(address string) string { return Settings{Remote: address}.Audience() }

// The values of Settings.Team.
const (
	TeamOn  = "on"
	TeamOff = "off"
)

// Settings say where a clone syncs, whether its Sessions and assignments go along, and under which name.
type Settings struct{ Remote, Team, Clone string }

// Audience says all that will leave this machine, and who will be able to read it.
func (s Settings) Audience() string {
	const main = "Anyone who can fetch from %s will be able to read Main: its nodes, memories, bugs and TODOs. "
	const team = "They will also read every assignment, with its brief, reports and reviews; " +
		"each Session's ID, host, role, branch and times, and a name that a person has given it; " +
		"and this clone's name, %q. Anyone who can push there can hand work to this clone's Sessions. " +
		"The workbench will sync by itself while it runs. "
	audience := fmt.Sprintf(main, s.Remote)
	if s.Team != TeamOff {
		audience += fmt.Sprintf(team, cmp.Or(s.Clone, machineName()))
	}
	return audience + "Prompts, signals and tokens stay here."
}

func machineName() string {
	name, _ := os.Hostname()
	name, _, _ = strings.Cut(name, ".")
	if name == "" || !clones.IsLine(name) {
		return "unnamed"
	}
	return name
}

// With returns the settings as they will be after a change, in which "" keeps a value.
func (s *Status) With(change Settings) Settings {
	next := s.settings()
	if change.Remote != "" && change.Remote != next.Remote { // its whole Audience is put to the user
		next.Remote, next.Team = change.Remote, cmp.Or(next.Team, TeamOn)
	}
	next.Team, next.Clone = cmp.Or(change.Team, next.Team), cmp.Or(change.Clone, next.Clone)
	if next.Team == TeamOn {
		next.Clone = cmp.Or(next.Clone, machineName())
	}
	return next
}

// Configure turns syncing on, or with "" off.
func Configure(ctx context.Context, db *store.DB, actor store.Actor, address string) error {
	if address != "" {
		return Change(ctx, db, actor, Settings{Remote: address})
	}
	return db.Write(ctx, func(tx *store.Tx) error {
		s, err := loadState(tx)
		if err != nil {
			return err
		}
		return s.apply(tx, actor, Settings{Clone: s.Clone})
	})
}

// Change stores the settings that are not "". The caller has put their Audience to the user.
func Change(ctx context.Context, db *store.DB, actor store.Actor, change Settings) error {
	if !clones.IsLine(change.Clone) || !slices.Contains([]string{"", TeamOn, TeamOff}, change.Team) {
		return fault.New("INVALID_ARGUMENT", "a clone's name is one short line, and the team is on or off").
			Hint("See `comet sync --help`.")
	}
	return db.Write(ctx, func(tx *store.Tx) error {
		s, err := loadState(tx)
		if err != nil {
			return err
		}
		next := s.With(change)
		if next.Remote == "" {
			return notConfigured()
		}
		return s.apply(tx, actor, next)
	})
}

func notConfigured() error {
	return fault.New("MEMORY_NOT_CONFIGURED", "syncing is off").
		Hint("Turn it on with `comet sync --remote REMOTE`, which first says who could read the map.")
}

func (s *state) apply(tx *store.Tx, actor store.Actor, next Settings) error {
	before := s.settings()
	if next == before {
		return nil
	}
	if next.Remote != before.Remote {
		*s = state{Status: Status{Configured: next.Remote != "", Remote: text.Opt(next.Remote)}}
	}
	if next.Remote != before.Remote || next.Team != before.Team {
		s.TeamBase = ""
		if err := forgetTeam(tx); err != nil {
			return err
		}
	}
	s.Team, s.Clone = text.Opt(next.Team), next.Clone
	if err := s.save(tx); err != nil {
		return err
	}
	summary := "Main is shared through " + cmp.Or(next.Remote, "no remote")
	if s.sharesTeam() {
		summary += ", with the Sessions and assignments of " + s.Clone
	}
	return tx.Log(store.Entry{Actor: actor, Kind: "sync.configure", Summary: summary})
}
