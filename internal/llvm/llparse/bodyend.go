package llparse

import (
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/work"
)

// marks are the bytes that decide where a body ends.
const marks = "}{\"/"

// A stretch fits the fastest cache.
const stretchSize = 16 << 10

// findPlainStretches tells which stretches of a large input have no mark. That is most of the work of finding
// the bodies' ends, and all of it that workers can share.
func findPlainStretches(src string, workers int) []bool {
	const stretchesPerTask = 64
	tasks := len(src) / stretchSize / stretchesPerTask
	if tasks < 2 {
		return nil
	}
	plain := make([]bool, tasks*stretchesPerTask)
	work.Each(workers, tasks, func(_, task int) {
		for i := task * stretchesPerTask; i < (task+1)*stretchesPerTask; i++ {
			plain[i] = true
			for m := 0; m < len(marks) && plain[i]; m++ {
				plain[i] = strings.IndexByte(src[i*stretchSize:][:stretchSize], marks[m]) < 0
			}
		}
	})
	return plain
}

// findMark is the place of the first such mark from start on, or end if none comes before that.
func (p *parser) findMark(mark byte, start, end int) int {
	for start < end {
		stretch, next := start/stretchSize, end
		if stretch < len(p.plain) {
			next = min(end, (stretch+1)*stretchSize)
		}
		if stretch >= len(p.plain) || !p.plain[stretch] {
			if found := strings.IndexByte(p.src[start:next], mark); found >= 0 {
				return start + found
			}
		}
		start = next
	}
	return end
}

// bodyEnd finds the brace that closes the one at open, without reading tokens. Most of a module is
// bodies, and few of their lines hold anything that matters here, so it jumps between those with IndexByte.
func (p *parser) bodyEnd(open int) int {
	src := p.src
	// next is the place of each mark, or, if it has not been met, how far the search for it got.
	var next [len(marks)]int
	depth, at := 1, open+1
	for {
		nearest := len(src)
		for i := range next {
			next[i] = max(next[i], at)
			if next[i] < nearest && src[next[i]] != marks[i] {
				next[i] = p.findMark(marks[i], next[i], nearest)
			}
			nearest = min(nearest, next[i])
		}
		if nearest == len(src) {
			diag.Fail(p.at(open), "this function's body does not end")
		}
		line := at + strings.LastIndexAny(src[at:nearest], "\n\r") + 1
		if start := strings.IndexByte(src[line:nearest], ';'); start >= 0 {
			at = p.afterComment(line + start)
			continue
		}
		at = nearest + 1
		switch src[nearest] {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return nearest
			}
		case '"':
			at = p.stringEnd(nearest)
		default:
			at = max(at, p.afterComment(nearest))
		}
	}
}
