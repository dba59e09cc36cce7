package runners

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// event is a line that one of the scripts in plugins/ writes. Each process has a file of its own, NAME.jsonl in the
// script's folder, and closes it with an "end" or a "declined".
type event struct {
	// Event is "test", "broken", "end" or "declined".
	Event string
	// File is absolute.
	File, Name, Group string
	Status            Status
	// Trace is searched for a failure's place before Output is.
	Output, Trace string
	Partial       bool
}

// readEvents returns the report that a plug-in wrote into folder.
func readEvents(r *Run, c *call, folder string) (*Report, error) {
	name := c.runner.name
	entries, _ := os.ReadDir(folder) // A folder that cannot be read holds no report.
	var whole *Report
	found := false
	room := int64(MaxReportBytes)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || filepath.Ext(entry.Name()) != ".jsonl" {
			continue
		}
		found = true
		room -= info.Size()
		if room < 0 {
			return nil, oversizedReport(name)
		}
		report, err := readEventFile(r, c, filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		if whole == nil {
			whole = report
		} else if report != nil {
			whole.add(report)
		}
	}
	if !found {
		return nil, missingReport(name)
	}
	return whole, nil
}

func readEventFile(r *Run, c *call, name string) (*Report, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, missingReport(c.runner.name)
	}
	defer file.Close()
	report := &Report{}
	decoder := json.NewDecoder(bufio.NewReader(file))
	for {
		var e event
		err := decoder.Decode(&e)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, cutOffReport(c.runner.name)
		}
		if err != nil {
			return nil, invalid("the report of %s is malformed: %v", c.runner.name, err).Hint("Run the check again.")
		}
		switch e.Event {
		case "declined":
			return nil, nil
		case "end":
			report.Partial = e.Partial
			return report, nil
		}
		e.addTo(report, r.project, c.dir)
	}
}

func (e event) addTo(report *Report, project *project, dir string) {
	file := project.relative(dir, e.File)
	suite := file
	if file == "" && e.File != "" {
		suite = filepath.Base(e.File)
	}
	place := ""
	if e.Event == "broken" || e.Status == Failed {
		place = project.place(e.Trace+"\n"+e.Output, dir, project.root)
	}
	if e.Event == "broken" {
		broken := Broken{Suite: suite, File: file, Dir: folderOf(file), Place: place, Output: e.Output}
		if file != "" && project.file(project.root, file) == "" {
			broken.File, broken.Dir = "", file
		}
		report.Broken = append(report.Broken, broken)
		return
	}
	report.Tests = append(report.Tests, Test{
		Suite: suite, Name: e.Name, Status: e.Status, Group: e.Group,
		File: file, Dir: folderOf(file), Place: place, Output: e.Output,
	})
}
