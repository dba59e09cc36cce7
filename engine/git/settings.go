package git

// neutralSettings put back Git's default for each setting that would change what comet parses. Those that decide
// what a commit would hold, such as filters, line endings and ignored files, stay the user's.
func neutralSettings() []string {
	return []string{
		"color.diff=false",
		"diff.autoRefreshIndex=true", // or a file that was only touched differs
		"diff.ignoreSubmodules=none",
		"diff.orderFile=/dev/null", // Git takes this name on Windows too
		"diff.relative=false",
		"i18n.logOutputEncoding=UTF-8",
		"log.diffMerges=separate",
		"log.follow=false",
		"log.showRoot=true",
		"log.showSignature=false",
	}
}

// neutralVariables do the same for the environment.
func neutralVariables() []string {
	return []string{
		"LC_ALL=C", "GIT_TERMINAL_PROMPT=0",
		"GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0", "GIT_LITERAL_PATHSPECS=0",
	}
}
