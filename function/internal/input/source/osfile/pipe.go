package osfile

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// writerTimeout keeps a forgotten named pipe from hanging a build.
const writerTimeout = 3 * time.Second

var errNoWriter = errors.New("it is a named pipe, and no program has opened it for writing")

// Descriptor returns /dev/fd/N if a symlink leads to a file descriptor that this process has open.
func Descriptor(symlink string) (string, bool) {
	target, isDescriptor, _ := FollowSymlinks(symlink)
	if !isDescriptor {
		return "", false
	}
	name := "/dev/fd/" + filepath.Base(target)
	linked, _ := os.Stat(target)
	own, err := os.Stat(name)
	return name, err == nil && os.SameFile(linked, own)
}

// OpenPipe waits until the pipe has a writer. The writer may then take as long as it needs.
func OpenPipe(osPath string) (*os.File, error) {
	type outcome struct {
		file *os.File
		err  error
	}
	opened := make(chan outcome, 1)
	go func() {
		file, err := os.Open(osPath)
		opened <- outcome{file, err}
	}()
	select {
	case result := <-opened:
		return result.file, result.err
	case <-time.After(writerTimeout):
	}
	// Only a writer can end the waiting call, so be one for a moment.
	if writer, err := os.OpenFile(osPath, os.O_WRONLY|syscall.O_NONBLOCK, 0); err == nil {
		_ = writer.Close()
		_ = (<-opened).file.Close()
	}
	return nil, errNoWriter
}
