package git

// IsLink reports whether the blob is a symbolic link, whose content is its target.
func (b Blob) IsLink() bool { return b.Mode == modeSymlink }

// IsExecutable reports whether the blob is a program.
func (b Blob) IsExecutable() bool { return b.Mode == modeExecutable }
