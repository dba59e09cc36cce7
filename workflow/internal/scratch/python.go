package scratch

import (
	_ "embed" // the plug-in
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"comet/engine/files"
)

//go:embed comet_scratch.py
var pytestPlugin []byte

func (c *Copy) leakNote() string { return filepath.Join(c.Path, "leak") }

// PytestPlugin returns the file of a plug-in that turns an editable install towards the copy, and notes a
// module that still came from the real tree. It reads variables of Environ.
func (c *Copy) PytestPlugin() (string, error) {
	file := filepath.Join(c.Path, "plugin", "comet_scratch.py")
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return "", err
	}
	return file, os.WriteFile(file, pytestPlugin, 0o600)
}

// RequireNoLeak fails if the plug-in saw a module come from the real tree.
func (c *Copy) RequireNoLeak() error {
	leaked, _ := os.ReadFile(c.leakNote())
	if len(leaked) == 0 {
		return nil
	}
	name, _ := files.Dir(c.project.Repo.Top).Rel(string(leaked))
	return fmt.Errorf("the copy imports %s from the real tree", name)
}

// RequireNoEditableInstall is for a command that takes no plug-in. It fails if the active virtual
// environment, or one in the project, has the real tree installed.
func (c *Copy) RequireNoEditableInstall() error {
	for _, env := range []string{os.Getenv("VIRTUAL_ENV"), c.project.Root.Abs(".venv"), c.project.Root.Abs("venv")} {
		packages, _ := filepath.Glob(filepath.Join(env, "lib", "*", "site-packages", "*.*"))
		for _, name := range packages {
			isPointer := filepath.Ext(name) == ".pth" || strings.HasPrefix(filepath.Base(name), "__editable__")
			if env == "" || !isPointer {
				continue
			}
			if content, _ := os.ReadFile(name); c.mentionsRealTree(content) {
				return fmt.Errorf("the copy would import the real tree, through %s", filepath.Base(name))
			}
		}
	}
	return nil
}
