package cards

import (
	"os"
	"path"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
)

// Everything between the markers is replaced; everything outside them is a person's and stays.
const (
	startMarker = "<!-- context-guard:generated:start -->"
	endMarker   = "<!-- context-guard:generated:end -->"
	notesLabel  = "<!-- Notes outside the markers are kept, but the map is the authority. -->"
)

func writeCards(dir files.Dir, generated map[string]string) error {
	if err := os.MkdirAll(dir.Abs("cards"), 0o700); err != nil {
		return unwritable(string(dir), err)
	}
	existing, err := dir.List("cards")
	if err != nil {
		return err
	}
	for _, entry := range existing {
		if _, wanted := generated[entry.Name()]; !wanted && path.Ext(entry.Name()) == ".md" {
			generated[entry.Name()] = "" // its node is gone
		}
	}
	for name, content := range generated {
		if err := writeCard(dir, "cards/"+name, content); err != nil {
			return err
		}
	}
	return nil
}

func writeCard(dir files.Dir, name, generated string) error {
	file, err := dir.ReadText(name, 4*files.MaxRequest)
	if err != nil {
		return err
	}
	old := ""
	if file != nil {
		old = string(file.Text)
	}
	before, rest, _ := strings.Cut(old, startMarker)
	_, after, marked := strings.Cut(rest, endMarker)
	switch {
	case !marked && generated == "":
		return nil
	case !marked:
		before, after = "", "\n"+notesLabel+"\n"+old
	}
	if generated != "" {
		return replace(dir, name, before+startMarker+"\n"+generated+endMarker+after)
	}
	if strings.TrimSpace(strings.Replace(before+after, notesLabel, "", 1)) == "" {
		return dir.Remove(name)
	}
	return replace(dir, name, before+after)
}

// replace swaps a file in whole. It does not sync: there may be thousands, and all can be written again.
func replace(dir files.Dir, name, content string) error {
	temp := dir.Abs(name + "." + text.RandomID(6) + files.TempSuffix)
	if err := os.WriteFile(temp, []byte(content), 0o600); err != nil {
		return unwritable(dir.Abs(name), err)
	}
	if err := os.Rename(temp, dir.Abs(name)); err != nil {
		return unwritable(dir.Abs(name), err)
	}
	return nil
}

func unwritable(name string, err error) error {
	return fault.New("FILE_UNWRITABLE", "cannot write the cards: %v", err).At(name, 0).
		Hint("Read nodes with `comet map read --node ID` instead.")
}
