package html

// Parts are a page's words and figures, for a front end that lays them out itself.
type Parts struct {
	Measures  []string
	Headlines []headline
	Faults    []faulter
	Tables    []table
}

// Parts returns all but the charts and pictures.
func (p *Page) Parts() Parts {
	return Parts{p.names, p.headlines, p.faults.all, p.tables}
}

// Flags returns those that make the same page.
func (p *Page) Flags() []string { return p.choice.flags() }
