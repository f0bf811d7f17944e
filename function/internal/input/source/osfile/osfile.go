// Package osfile reads files within the size limit, including those that need care: named pipes,
// file descriptors such as /dev/stdin, and the symlinks that lead to them.
package osfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"

	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Reasons not to read a file.
var (
	ErrTooLarge   = errors.New("the size limit is exceeded")
	ErrNotRegular = errors.New("it is not a regular file")
)

// ReadAndClose takes the results of a call that opens a file, and returns the file's bytes.
func ReadAndClose(file fs.File, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return ReadLimited(file, info.Size())
}

// ReadLimited reads all of r, which is expected to hold size bytes.
func ReadLimited(r io.Reader, size int64) ([]byte, error) {
	if size > node.MaxInputSize {
		return nil, ErrTooLarge
	}
	data := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(r, node.MaxInputSize+1)); err != nil {
		return nil, err
	}
	if data.Len() > node.MaxInputSize {
		return nil, ErrTooLarge
	}
	return data.Bytes(), nil
}
