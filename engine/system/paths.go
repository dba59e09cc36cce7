package system

import (
	"path"
	"slices"
	"strings"
)

// slashed returns a path with "/" for each separator.
func (s System) slashed(name string) string {
	if s == Windows {
		return strings.ReplaceAll(name, `\`, "/")
	}
	return name
}

// Base returns the last name in a path.
func (s System) Base(name string) string { return path.Base(s.slashed(name)) }

// HasFolder reports whether a path is more than one name.
func (s System) HasFolder(name string) bool { return strings.Contains(s.slashed(name), "/") }

// IsAbs reports whether a path means the same in every working folder.
func (s System) IsAbs(name string) bool { return s.Abs("", name) != "" }

// Abs returns the absolute path that name means in the folder cwd. It returns "" if that depends on cwd, and cwd
// is "". It leaves ".." as it is, since a link before it changes its meaning.
func (s System) Abs(cwd, name string) string {
	switch {
	case s == Windows:
		return strings.ReplaceAll(windowsAbs(s.slashed(cwd), s.slashed(name)), "/", `\`)
	case strings.HasPrefix(name, "/"):
		return name
	case cwd == "":
		return ""
	}
	return cwd + "/" + name
}

func windowsAbs(cwd, name string) string {
	name = withDrive(name)
	drive := driveOf(name)
	rest := name[len(drive):]
	switch {
	case strings.HasPrefix(name, "//"), drive != "" && strings.HasPrefix(rest, "/"):
		return name
	case cwd == "":
		return ""
	case strings.HasPrefix(name, "/"):
		return volumeOf(cwd) + name
	case drive != "" && !strings.EqualFold(drive, driveOf(cwd)): // as in D:notes
		return drive + "/" + rest
	}
	return strings.TrimSuffix(cwd, "/") + "/" + rest
}

// withDrive rewrites the other spellings of C:/x: Git Bash's /c/x, Cygwin's /cygdrive/c/x, an editor's /c:/x, and
// the extended //?/C:/x.
func withDrive(name string) string {
	if share, found := strings.CutPrefix(name, "//?/UNC/"); found {
		return "//" + share
	}
	for _, prefix := range []string{"//?/", "/cygdrive/", "/"} {
		rest, found := strings.CutPrefix(name, prefix)
		first, below, _ := strings.Cut(rest, "/")
		if drive := strings.TrimSuffix(first, ":") + ":"; found && drive == driveOf(drive) {
			return strings.ToUpper(drive) + "/" + below
		}
	}
	return name
}

// driveOf returns the "C:" that a path starts with, or "".
func driveOf(name string) string {
	if len(name) < 2 || name[1] != ':' {
		return ""
	}
	if letter := name[0]; 'a' <= letter && letter <= 'z' || 'A' <= letter && letter <= 'Z' {
		return name[:2]
	}
	return ""
}

// volumeOf returns an absolute path's drive, or its //server/share.
func volumeOf(abs string) string {
	if drive := driveOf(abs); drive != "" {
		return drive
	}
	parts := strings.Split(abs, "/")
	return strings.Join(parts[:min(len(parts), 4)], "/")
}

// IsDevice reports whether a write to a path, as it was typed, makes no file. Git Bash has /dev on Windows too.
// There NUL is in every folder, and the other devices only where none is named.
func (s System) IsDevice(name string) bool {
	if folder := path.Dir(name); folder == "/dev" || folder == "/dev/fd" {
		return true
	}
	if s != Windows {
		return false
	}
	name = strings.TrimSuffix(strings.ToLower(name), ":")
	return s.Base(name) == "nul" || slices.Contains([]string{"con", "conout$", "prn", "aux"}, name)
}
