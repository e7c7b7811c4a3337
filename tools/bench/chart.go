package main

import (
	"fmt"
	"html"
	"strings"

	"github.com/llspv/llspv/tools/internal/corpus"
)

// The chart's measures, in pixels.
const (
	labelWidth = 270
	panelWidth = 290
	longestBar = 230
	titleSpace = 40
	rowHeight  = 24
	barHeight  = 16
)

// chart draws two panels of bars, for speed and for memory, with a bar for each row.
func chart(rows []row) string {
	var svg strings.Builder
	width, height := labelWidth+2*panelWidth, titleSpace+len(rows)*rowHeight+12
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#24292f">`+"\n", width, height)
	svg.WriteString(`<rect width="100%" height="100%" rx="6" fill="#ffffff"/>` + "\n")
	text := func(x float64, y int, style, words string) {
		fmt.Fprintf(&svg, `<text x="%.0f" y="%d"%s>%s</text>`+"\n", x, y+barHeight-3, style, html.EscapeString(words))
	}
	for i, r := range rows {
		text(labelWidth-10, titleSpace+i*rowHeight, ` text-anchor="end"`, r.title+", "+r.form+", vs "+r.peer)
	}
	for p, panel := range []struct {
		title  string
		figure func(cost) float64
	}{{"llspv is this many times as fast", seconds}, {"and this many times as lean", peakBytes}} {
		left, most := float64(labelWidth+p*panelWidth), 0.0
		text(left, 10, ` font-weight="bold"`, panel.title)
		for _, r := range rows {
			most = max(most, r.ratio(panel.figure))
		}
		for i, r := range rows {
			ratio, top, colour := r.ratio(panel.figure), titleSpace+i*rowHeight, "#2f6fb3"
			if r.peer == corpus.Translator.Name() {
				colour = "#d9822b"
			}
			length := longestBar * ratio / most
			fmt.Fprintf(&svg, `<rect x="%.0f" y="%d" width="%.1f" height="%d" fill="%s"/>`+"\n", left, top, length, barHeight, colour)
			text(left+length+5, top, "", fmt.Sprintf("%.1f×", ratio))
		}
	}
	return svg.String() + "</svg>\n"
}
