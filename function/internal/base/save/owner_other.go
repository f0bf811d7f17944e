//go:build !unix

package save

import (
	"io/fs"
	"os"
)

func copyOwner(*os.File, fs.FileInfo) bool { return true }

func hasHardLinks(fs.FileInfo) bool { return false }
