package chart

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"math"
	"strconv"
	"strings"
)

// WriteSVG writes the figure with its labels as text.
//
// It does not use vgsvg, which puts every colour in a style attribute. The pages' content security
// policy forbids those. vgsvg also has no tooltips, and cannot centre text in the reader's own font.
func (f *Figure) WriteSVG(w io.Writer) error {
	b := bufio.NewWriter(w)
	fmt.Fprintf(b, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]s" height="%[2]s" viewBox="0 0 %[1]s %[2]s" role="img"`+
		` font-family="Helvetica, Arial, sans-serif" stroke-linecap="round" stroke-linejoin="round">`+"\n", decimal(f.width), decimal(f.height))
	fmt.Fprintf(b, "<title>%s</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#ffffff\"/>\n", escaped(f.title))
	for _, m := range f.marks {
		b.WriteString(m.svg() + "\n")
	}
	b.WriteString("</svg>\n")
	return b.Flush()
}

func (s stroke) svg() string {
	var dashes string
	if s.dashes != nil {
		dashes = ` stroke-dasharray="` + strings.Trim(fmt.Sprint(s.dashes), "[]") + `"`
	}
	return fmt.Sprintf(`<polyline points="%s" fill="none" %s stroke-width="%s"%s/>`, coordinates(s.points), colorAttribute("stroke", s.color), decimal(s.width), dashes)
}

func (p polygon) svg() string {
	return fmt.Sprintf(`<polygon points="%s" %s/>`, coordinates(p.points), colorAttribute("fill", p.color))
}

func (d disc) svg() string {
	return fmt.Sprintf(`<circle cx="%s" cy="%s" r="%s" %s/>`, decimal(d.center.x), decimal(d.center.y), decimal(d.radius), colorAttribute("fill", d.color))
}

func (l label) svg() string {
	anchor := map[anchor]string{middle: ` text-anchor="middle"`, rightEnd: ` text-anchor="end"`}[l.anchor]
	if l.vertical {
		anchor += fmt.Sprintf(` transform="rotate(-90 %s %s)"`, decimal(l.at.x), decimal(l.at.y))
	}
	return fmt.Sprintf(`<text x="%s" y="%s" font-size="%s" %s%s>%s</text>`, decimal(l.at.x), decimal(l.at.y), decimal(l.size), colorAttribute("fill", l.color), anchor, escaped(l.text))
}

func (t tile) svg() string {
	start := fmt.Sprintf(`<rect %s %s shape-rendering="crispEdges"`, boxAttributes(t.from, t.to), colorAttribute("fill", t.color))
	if t.tooltip == "" {
		return start + "/>"
	}
	return start + "><title>" + escaped(t.tooltip) + "</title></rect>"
}

func (b bitmap) svg() string {
	return fmt.Sprintf(`<image %s preserveAspectRatio="none" image-rendering="optimizeSpeed" href="data:image/png;base64,%s"/>`,
		boxAttributes(b.from, b.to), base64.StdEncoding.EncodeToString(b.encoded()))
}

// encoded returns the bitmap as a PNG file.
func (b bitmap) encoded() []byte {
	var data bytes.Buffer
	png.Encode(&data, b.Paletted) // it has pixels, and a buffer takes them all
	return data.Bytes()
}

func boxAttributes(from, to vec) string {
	return fmt.Sprintf(`x="%s" y="%s" width="%s" height="%s"`, decimal(from.x), decimal(from.y), decimal(to.x-from.x), decimal(to.y-from.y))
}

// DarkStyle returns the CSS that recolours inline figures for a dark page.
func DarkStyle() string {
	var b strings.Builder
	for _, change := range [...][2]uint32{
		{textColor, 0xe6e9ef}, {mutedColor, 0xa3abb9}, {axisColor, 0x6f7888}, {gridColor, 0x2e3440}, {stripeColor, 0x20252e},
		{blue, 0x3d9be0}, {skyBlue, 0xb5e2ff}, {black, 0xf0e442},
	} {
		for _, property := range [...]string{"fill", "stroke"} {
			fmt.Fprintf(&b, "svg [%s] { %s: #%06x }\n", colorAttribute(property, rgb(change[0])), property, change[1])
		}
	}
	return b.String()
}

func colorAttribute(attribute string, c color.NRGBA) string {
	text := fmt.Sprintf(`%s="#%02x%02x%02x"`, attribute, c.R, c.G, c.B)
	if c.A < 0xff {
		text += fmt.Sprintf(` %s-opacity="%s"`, attribute, decimal(float64(c.A)/0xff))
	}
	return text
}

func coordinates(points []vec) string {
	pairs := make([]string, len(points))
	for i, p := range points {
		pairs[i] = decimal(p.x) + "," + decimal(p.y)
	}
	return strings.Join(pairs, " ")
}

func decimal(x float64) string { return strconv.FormatFloat(math.Round(x*100)/100, 'f', -1, 64) }

func escaped(text string) string {
	var b strings.Builder
	xml.EscapeText(&b, []byte(text))
	return b.String()
}
