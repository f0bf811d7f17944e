package save

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/laminate-fn/laminate/function/internal/base/digest"
)

// Lock waits until no other process has locked a folder, so that a file in it can be read, changed
// and replaced as one step. The file cannot hold the lock, since replacing it makes it another file.
func Lock(ctx context.Context, folder string) (unlock func(), err error) {
	const pause = 5 * time.Millisecond
	lock := flock.New(folder, flock.SetFlag(os.O_RDONLY))
	if _, err = lock.TryLockContext(ctx, pause); err != nil && ctx.Err() == nil {
		// Windows and NFS lock only files.
		name, _ := filepath.Abs(folder)
		lock = flock.New(filepath.Join(os.TempDir(), "laminate-"+digest.Of(name)+".lock"), flock.SetPermissions(0o666))
		_, err = lock.TryLockContext(ctx, pause)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock the folder against other edits: %w", err)
	}
	return func() { _ = lock.Unlock() }, nil
}
