// Package browsertest drives pages in headless Chromium. A test fails on any
// console error, which includes a breach of the content security policy and a failed request.
package browsertest

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/agon/agon/internal/testutil"
)

// A Browser is a headless Chromium that starts when it is first needed. Share one among a package's tests, and close it in TestMain.
type Browser struct {
	once  sync.Once
	ctx   context.Context
	close func()
	err   error
}

func (b *Browser) start(t testing.TB) context.Context {
	t.Helper()
	if _, isTest := t.(*testing.T); isTest { // a benchmark has been asked for
		testutil.Long(t)
	}
	testutil.NeedProgram(t, "chromium")
	b.once.Do(func() {
		path, _ := exec.LookPath("chromium")
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
		if os.Geteuid() == 0 {
			options = append(options, chromedp.NoSandbox)
		}
		allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, cancel := chromedp.NewContext(allocator)
		b.ctx = ctx
		b.close = func() { cancel(); release() }
		b.err = chromedp.Do(ctx)
	})
	if b.err != nil {
		t.Fatalf("cannot start chromium: %v", b.err)
	}
	return b.ctx
}

// Close ends the browser, if it started.
func (b *Browser) Close() {
	if b.close != nil {
		b.close()
	}
}
