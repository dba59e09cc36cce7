package system

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// RealPath returns the one name of an absolute path that exists: without links, and spelt as the disk has it.
func RealPath(abs string) (string, error) {
	resolved, err := filepath.EvalSymlinks(abs)
	if err != nil {
		return "", err
	}
	return Current.respell(resolved, namesIn), nil
}

// respell gives each name in a path the spelling that its folder lists. macOS finds a name in any case, with its
// accents composed or not, and reports it as it was asked. On Windows EvalSymlinks has already done this.
func (s System) respell(abs string, list func(folder string) []string) string {
	if s != MacOS || !strings.HasPrefix(abs, "/") || abs == "/" {
		return abs
	}
	spelt := ""
	for name := range strings.SplitSeq(abs[1:], "/") {
		spelt += "/" + listedAs(name, list(spelt+"/"))
	}
	return spelt
}

// listedAs prefers the name itself, since a volume may tell cases apart.
func listedAs(name string, listed []string) string {
	if slices.Contains(listed, name) {
		return name
	}
	composed := norm.NFC.String(name)
	for _, candidate := range listed {
		if strings.EqualFold(norm.NFC.String(candidate), composed) {
			return candidate
		}
	}
	return name
}

// namesIn returns no names for a folder that cannot be listed.
func namesIn(folder string) []string {
	file, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer file.Close()
	names, _ := file.Readdirnames(0)
	return names
}
