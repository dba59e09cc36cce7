// Package ui holds the workbench's page and its static files.
package ui

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io"
	"io/fs"
)

//go:embed assets page.html
var files embed.FS

// Page is what the server knows when it answers "/".
type Page struct {
	Project  string
	SignedIn bool
	// SpentLink means that the visitor came by a sign-in link that no longer works.
	SpentLink bool
}

// Assets returns the files to serve under /assets/.
func Assets() fs.FS {
	assets, err := fs.Sub(files, "assets")
	if err != nil {
		panic(err) // the name is a valid constant
	}
	return assets
}

// Digest names the content of the assets. The page loads them from /assets/DIGEST/.
func Digest() string {
	sum := sha256.New()
	_ = fs.WalkDir(files, "assets", func(path string, _ fs.DirEntry, _ error) error {
		content, _ := files.ReadFile(path) // a folder has none
		fmt.Fprintf(sum, "%s %d %s", path, len(content), content)
		return nil
	})
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

// Render writes the application's shell, or says how to sign in.
func Render(w io.Writer, page Page) error {
	shell, err := template.ParseFS(files, "page.html")
	if err != nil {
		return err
	}
	// Naming every module at once spares the browser a round trip for each level of imports.
	scripts, err := fs.Glob(Assets(), "js/*/*.js")
	if err != nil {
		return err
	}
	return shell.Execute(w, struct {
		Page
		Digest  string
		Scripts []string
	}{page, Digest(), scripts})
}
