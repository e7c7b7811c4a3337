package main

import (
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"
	"time"
)

// unfinished is what a signal must not leave behind.
var unfinished struct {
	// steps is held for reading during a step that a signal has to wait for.
	steps sync.RWMutex
	// temporaries maps names to open files.
	temporaries sync.Map
	guarded     sync.Once
}

// uninterrupted keeps a signal from ending the process during step.
func uninterrupted(step func() error) error {
	unfinished.steps.RLock()
	defer unfinished.steps.RUnlock()
	return step()
}

// guardOutputs comes before the first file is made. Catching signals starts two threads, which would slow a
// small compile by a tenth. So if the process is about to end anyway, they are ignored instead.
func guardOutputs(aboutToEnd bool) {
	if runtime.GOOS == "wasip1" {
		return
	}
	unfinished.guarded.Do(func() {
		caught := make(chan os.Signal, 1)
		for _, s := range [...]os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
			if aboutToEnd {
				signal.Ignore(s)
			} else if !signal.Ignored(s) {
				signal.Notify(caught, s)
			}
		}
		if !aboutToEnd {
			go func() { dieOf(<-caught) }()
		}
	})
}

// dieOf removes the temporary files, and ends the process so that its parent sees the signal.
func dieOf(s os.Signal) {
	unfinished.steps.Lock()
	for name, file := range unfinished.temporaries.Range {
		file.(*os.File).Close() // or Windows would keep it
		os.Remove(name.(string))
	}
	signal.Reset(s)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
		time.Sleep(time.Second) // another thread may be the one to take it
	}
	os.Exit(1)
}
