package runners

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func recogniseGo(words []string) int {
	if programName(words[0]) != "go" {
		return 0
	}
	if len(words) > 1 && words[1] == "test" {
		return 2
	}
	if len(words) > 3 && words[1] == "-C" && words[3] == "test" {
		return 4
	}
	return 0
}

// askGo adds -json, and turns the events back into the text that the user would have seen.
func askGo(r *Run, c *call) reader {
	command := parseGoCommand(c.args)
	flags := parseGoCommand(strings.Fields(goFlags(r, c))).flags
	for name, value := range command.flags {
		flags[name] = value
	}
	if !c.open || c.expands || !flags.allowEvents() || hasFlag(c.args[command.end:], "-test.v", "-test.bench") {
		return nil
	}
	dir := c.dir
	if len(c.program) == 4 {
		dir = resolve(dir, c.program[2])
	}
	dir = resolve(dir, flags["C"])
	modules := findGoModules(dir)

	var added []string
	if !flags.on("json") {
		added = append(added, "-json")
	}
	stopsEarly := flags.on("failfast")
	if stopsEarly && r.request.KeepGoing {
		added, stopsEarly = append(added, "-failfast=false"), false
	}
	args := slices.Insert(slices.Clone(c.args), command.end, added...)
	if !c.inScript && !flags.on("json") {
		// Beside -json, a -v turns off the marks that keep a test's own output apart from its result.
		args = without(args, command.verbose)
	}
	if !r.setArgs(c, args) {
		return nil
	}
	narrowGo(r, c, flags, dir, modules)

	events := &goEvents{
		run: r, dir: dir, modules: modules, stopsEarly: stopsEarly,
		packages: map[string]*goPackage{}, builds: map[string][]byte{},
		printer: goPrinter{
			streams: &r.streams, raw: flags.on("json"), verbose: flags.on("v"), listed: len(command.packages) > 0,
		},
	}
	r.streams.translate = events.take
	return events.report
}

// goFlags returns GOFLAGS, which `go env -w` may have written to a file.
func goFlags(r *Run, c *call) string {
	if flags := r.getenv(c, "GOFLAGS"); flags != "" {
		return flags
	}
	file := r.getenv(c, "GOENV")
	if config, err := os.UserConfigDir(); file == "" && err == nil {
		file = filepath.Join(config, "go", "env")
	}
	return lookup(strings.Split(contentOf(file), "\n"), "GOFLAGS")
}

// goFlagSet holds flags by their short names. A flag without a value is "true".
type goFlagSet map[string]string

func (f goFlagSet) on(name string) bool {
	return isOneOf(f[name], "true", "1", "t", "T", "True", "TRUE")
}

// allowEvents reports whether the command runs tests, and prints only what can be made again from their events.
func (f goFlagSet) allowEvents() bool {
	for _, name := range []string{"bench", "fuzz", "list", "c", "n", "h", "help"} {
		if f[name] != "" {
			return false
		}
	}
	return f["v"] != "test2json" && (f["json"] == "" || f.on("json"))
}

// goCommand is the arguments of go test, read as the go command reads them.
type goCommand struct {
	flags goFlagSet
	// packages are the indexes of the package patterns, and verbose those of -v.
	packages, verbose []int
	// end is the index up to which go looks for its own flags.
	end int
}

func parseGoCommand(args []string) goCommand {
	valueFlags := strings.Fields(`C p asmflags buildmode compiler gccgoflags gcflags installsuffix ldflags mod modfile
		overlay pgo pkgdir tags toolexec exec o vet covermode coverpkg coverprofile bench benchtime blockprofile
		blockprofilerate count cpu cpuprofile fuzz fuzztime fuzzminimizetime list memprofile memprofilerate mutexprofile
		mutexprofilefraction outputdir parallel run shuffle skip timeout trace`)
	switches := strings.Fields(`a n x v c json race msan asan cover work buildvcs linkshared modcacherw trimpath
		benchmem failfast fullpath short artifacts`)
	command := goCommand{flags: goFlagSet{}, end: len(args)}
	listEnded, mayTakeValue := false, false
	for i := 0; i < len(args); i++ {
		arg, isValue := args[i], mayTakeValue
		mayTakeValue = false
		isFlag := strings.HasPrefix(arg, "-")
		if isOneOf(arg, "--", "-args", "--args") || !isFlag && listEnded && !isValue {
			command.end = i
			break
		}
		if !isFlag {
			if !listEnded {
				command.packages = append(command.packages, i)
			}
			continue
		}
		name, value, joined := strings.Cut(strings.TrimPrefix(strings.TrimLeft(arg, "-"), "test."), "=")
		takesValue := slices.Contains(valueFlags, name)
		known := takesValue || slices.Contains(switches, name)
		listEnded = listEnded || !known || len(command.packages) > 0
		mayTakeValue = !known && !joined
		if !joined {
			value = "true"
		}
		if takesValue && !joined && i+1 < len(args) {
			i++
			value = args[i]
		}
		if name == "v" {
			command.verbose = append(command.verbose, i)
		}
		command.flags[name] = value
	}
	return command
}

// narrowGo lists only the wanted packages, and names the wanted test functions unless the user has named some.
func narrowGo(r *Run, c *call, flags goFlagSet, dir string, modules goModules) {
	command := parseGoCommand(c.args)
	var patterns []string
	for _, i := range command.packages {
		patterns = append(patterns, c.args[i])
	}
	if packages := modules.choose(dir, patterns, wantedGoFolders(r)); len(packages) > 0 {
		args := slices.Insert(without(c.args, command.packages), command.packages[0], packages...)
		r.Narrowed = r.setArgs(c, args)
	}
	if flags["run"] != "" || hasFlag(c.args[parseGoCommand(c.args).end:], "-test.run") || len(r.wantedTests()) == 0 {
		return
	}
	var functions []string
	for _, test := range r.wantedTests() {
		function, _, _ := strings.Cut(test.Name, "/")
		functions = append(functions, regexp.QuoteMeta(function))
	}
	slices.Sort(functions)
	pattern := "-run=^(" + strings.Join(slices.Compact(functions), "|") + ")$"
	if r.setArgs(c, slices.Insert(slices.Clone(c.args), parseGoCommand(c.args).end, pattern)) {
		r.Narrowed = true
	}
}

// wantedGoFolders returns the absolute folders of the wanted packages, or nil if a file could matter to any package.
func wantedGoFolders(r *Run) []string {
	var folders []string
	for _, file := range r.request.Files {
		owner, _, isData := strings.Cut("./"+file, "/testdata/")
		switch {
		case isData:
			folders = append(folders, r.project.absolute(owner))
		case strings.HasSuffix(file, "_test.go"):
			folders = append(folders, r.project.absolute(folderOf(file)))
		default:
			return nil
		}
	}
	for _, test := range r.request.Tests {
		if test.Dir == "" {
			return nil
		}
		folders = append(folders, r.project.absolute(test.Dir))
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}
