//go:build unix

package lab

import (
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/internal/web/browsertest"
)

// BenchmarkLatticePage watches 512 x 512 cells. On a busy machine, go by the CPU times.
func BenchmarkLatticePage(b *testing.B) {
	for _, model := range []string{"rule=best", "neighbors=hex", "rule=fermi&b=1.4"} {
		b.Run(model, func(b *testing.B) {
			tab := browser.Open(b, serve(b), "/lattice?size=512&seed=1&delay=16&"+model)
			tab.WaitText("#command", "512x512")
			browsertest.Eval[chromedp.Void](tab, `window.drawn = 0;
				new MutationObserver(() => drawn++).observe(document.querySelector("#command code"), { childList: true })`)
			testutil.Must(chromedp.Call(tab.Context, performance.Enable, performance.EnableParams{}))
			// The page's time is that of its whole process, which also paints when there is no GPU.
			read := func() (frames, page, server float64) {
				result, _ := chromedp.Call(tab.Context, performance.GetMetrics, cdp.Empty{})
				for _, m := range result.Metrics {
					if m.Name == "ProcessTime" {
						page = m.Value
					}
				}
				var usage syscall.Rusage
				syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
				return browsertest.Eval[float64](tab, "drawn"), page, time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
			}
			tab.Press(" ")
			tab.Wait("drawn > 20")
			frames0, page0, server0 := read()
			for b.Loop() {
				time.Sleep(time.Second)
			}
			frames, page, server := read()
			frames -= frames0
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(frames/b.Elapsed().Seconds(), "frames/s")
			b.ReportMetric(1000*(page-page0)/frames, "page-ms/frame")
			b.ReportMetric(1000*(server-server0)/frames, "server-ms/frame")
		})
	}
}
