package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/llspv/llspv/tools/internal/corpus"
)

// cost is what one compile took, and what it gave.
type cost struct{ seconds, peakBytes, moduleBytes float64 }

const (
	mostRuns = 9
	longest  = time.Second // after which no further run starts
)

// measure returns the best time of several runs of a command line that writes module.
func measure(args []string, module string) (cost, error) {
	// A child of this process would start with this process's peak, so GNU time takes that figure.
	peakFile, start := module+".peak", time.Now()
	if _, err := corpus.Run(exec.Command("time", append([]string{"-f", "%M", "-o", peakFile}, args...)...)); err != nil {
		return cost{}, err
	}
	best := time.Since(start)
	for runs := 1; runs < mostRuns && time.Since(start) < longest; runs++ {
		command := exec.Command(args[0], args[1:]...)
		began := time.Now()
		if err := command.Run(); err != nil {
			return cost{}, fmt.Errorf("%v: %w", command, err)
		}
		best = min(best, time.Since(began))
	}
	peak, err := os.ReadFile(peakFile)
	if err != nil {
		return cost{}, err
	}
	var kibibytes float64
	if _, err := fmt.Sscan(string(peak), &kibibytes); err != nil {
		return cost{}, err
	}
	size, err := fileSize(module)
	return cost{best.Seconds(), kibibytes * 1024, size}, err
}

func fileSize(path string) (float64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	return float64(info.Size()), nil
}

// row compares llspv with one peer, on the files of a batch that the peer compiles.
type row struct {
	batch
	peer         string
	inputBytes   float64
	ours, theirs []cost
}

func (r *row) add(b batch, peer string, inputBytes float64, ours, theirs cost) {
	*r = row{b, peer, r.inputBytes + inputBytes, append(r.ours, ours), append(r.theirs, theirs)}
}

func (b batch) compare(llspv corpus.Compiler, scratch string) ([]row, error) {
	peers := slices.DeleteFunc([]corpus.Compiler{corpus.LLC, corpus.Translator},
		func(peer corpus.Compiler) bool { return peer.BitcodeOnly && b.form != bitcodeForm })
	rows := make([]row, len(peers))
	module := filepath.Join(scratch, "module.spv")
	for _, file := range b.files {
		size, err := fileSize(file)
		if err != nil {
			return nil, err
		}
		ours, err := measure(llspv.Args(file, module, b.debug), module)
		if err != nil {
			return nil, err
		}
		if err := corpus.Validate(module); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		for i, peer := range peers {
			if theirs, err := measure(peer.Args(file, module, b.debug), module); err == nil {
				rows[i].add(b, peer.Name(), size, ours, theirs)
			}
		}
	}
	return slices.DeleteFunc(rows, func(r row) bool { return len(r.ours) == 0 }), nil
}

func seconds(c cost) float64     { return c.seconds }
func peakBytes(c cost) float64   { return c.peakBytes }
func moduleBytes(c cost) float64 { return c.moduleBytes }

// ratio is the geometric mean, over the files, of the peer's figure divided by llspv's.
func (r row) ratio(figure func(cost) float64) float64 {
	var logs float64
	for i := range r.ours {
		logs += math.Log(figure(r.theirs[i]) / figure(r.ours[i]))
	}
	return math.Exp(logs / float64(len(r.ours)))
}

func mean(costs []cost, figure func(cost) float64) (sum float64) {
	for _, c := range costs {
		sum += figure(c)
	}
	return sum / float64(len(costs))
}
