package spatial_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agon/agon/spatial"
)

// edgeNames lists a graph's edges, and its nodes that have none.
func edgeNames(g *spatial.Graph) string {
	var list []string
	for i := range g.Nodes() {
		if g.Degree(i) == 0 {
			list = append(list, g.Name(i))
		}
		for _, j := range g.Neighbors(i) {
			if i < j {
				list = append(list, fmt.Sprintf("%s-%s", g.Name(i), g.Name(j)))
			}
		}
	}
	return strings.Join(list, " ")
}

func TestEdgeLists(t *testing.T) {
	for want, texts := range map[string][]string{
		"1-2 1-10 2-10": {
			"1 2\n2 10\n10 1",
			"10 2 {}\n2 1 {'weight': 3, 'note': \"a,b;c\"}\n1 10 {}\n",
			"1,2,{'weight': 3, 'x': 1}\n2,10,{}\n1,10,{}\n",
			"# Nodes: 3 Edges: 6\n# FromNodeId\tToNodeId\n1\t2\n2\t1\n2\t10\n10 1\n1\t1\n",
			"% sym unweighted\n1 2\t5\n2 10\t1\n1 10\t1 \n",
			"1 2 0,5\n2 10 1,5\n1 10 2,5\n",
			"Source;Target;Weight\r\n1;2;0,5\r\n;;\r\n2;10;1,5\r\nSource;Target;Weight\r\n1;10;2\r\n",
			"\ufeffId,Label,Target,Source\n0,\"two\nlines, \"\"quoted\"\"\",1,2\n1,,2,10\n2,,10,1\n",
			"My network\nMarch, 2020\n\n,from,to\n,1,2\n,2,10\n,1,10\n",
			",0,1\n0,1,2\n1,2,10\n2,1,10\n",
			"\"from\" \"to\"\n\"1\" 1 2\n\"2\" 2 10\n\"3\" 1 10\n",
			"```csv\nsource,target\n(id),(id)\n1E+00,２\n2,10\n1,10\n```\n",
			"sep=|\nwho|whom\n1|2\n2|10\n1|10\n",
			"1.0e+00 2.0e+00\n2.0 1.0e+01\n1 10 # the last\n",
			"1, 2 # the first\n 2 ,10\n'1','10'\n",
			"\xff\xfe1\x00 \x002\x00\n\x002\x00 \x001\x000\x00\n\x001\x00 \x001\x000\x00",
		},
		"Ann Lee-Bo Bo-O'Neil": {
			"Ann Lee,Bo\nBo,O'Neil\n",
			"Ann Lee\t\tBo\nBo\tO'Neil\t\n",
			"\"Ann Lee\" Bo 1\nBo O'Neil 2\n",
			"node1,node2\nAnn Lee,Bo\nBo,O'Neil\n",
			"person,friend,years\nAnn Lee,Bo,3\nBo,O'Neil,4\n",
		},
		"(0, 0)-(0, 1) (0, 0)-(1, 0)":    {"(0, 0) (1, 0) {}\n(0, 0) (0, 1) {}\n"},
		"#go-#rust #go-c":                {"Source,Target\n#go,#rust\n# a comment, too\nc,#go\n"},
		"Al-Nan":                         {"Al Nan"},
		"V1-V2 V3-V4":                    {"V1 V2\nV3 V4\n"},
		"a-b c-d d-e":                    {"a b\nc d\nd e\n"},
		"ann-bob cy-dan dan-eve fay-gus": {"ann bob\ncy dan\ndan eve\nfay gus\n"},
		"a-b c":                          {"a b\nc c\n"},
		"0-1 0-2 0-3":                    {"1 0 1\n2 0 1\n3 0 1\n"},
	} {
		for _, text := range texts {
			g, err := spatial.ParseGraph(t.Context(), "edges", []byte(text))
			if err != nil {
				t.Errorf("%q: %v", text, err)
			} else if got := edgeNames(g); got != want {
				t.Errorf("%q: got %s, want %s", text, got, want)
			}
		}
	}
}

func TestBadEdgeLists(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "edges: the file has no edge",
		"source,target\n":                    "edges: the file has no edge",
		"1 1\n":                              "edges: the file has no edge",
		"# adjacency\n0 1 2\n1 2\n2\n":       "adjacency list",
		"from,to,note\n1,2,\"a\nb\"\n3,,c\n": `edges:4: "3,,c" is not an edge`,
		"a,b\n\"c,d\n":                       "edges:2: a quotation mark is never closed",
		"\"a,b\nc,d\",e\n":                   "edges:1: a node's name runs on",
		"a b {}\nAnn Lee b {}\n":             "edges:2: a node's name has a space",
		"0 1 1\n1 0 0\n1 0 0\n":              "an adjacency matrix",
		";A;B;C\nA;0;1;1\nB;1;0;0\nC;1;0;0":  "an adjacency matrix",
		"0 2 3 0\n2 0 0 1\n3 0 0 0\n0 1 0 0": "an adjacency matrix",
		"1,2\n2,NA\n":                        `edges:2: "NA" stands for a missing node`,
		"0 1\n1 {}\n1 0\n":                   `edges:2: "1" is not an edge`,
		"*Vertices 2\n*Edges\n1 2\n":         "Pajek",
		"graph [\n node [\n id 0\n ]\n]":     "GML",
		"graph g {\n a -- b\n}":              "DOT",
		"<?xml version='1.0'?>\n<graphml/>":  "GraphML",
		"PK\x03\x04\x00\x00\x00":             "not a text file",
	} {
		_, err := spatial.ParseGraph(t.Context(), "edges", []byte(text))
		wantBadInput(t, err, want)
	}
}

func FuzzEdgeList(f *testing.F) {
	f.Add(",a,b\n0,\"x\",(1, 2) # c\n1\t'y' {}")
	f.Fuzz(func(t *testing.T, text string) {
		if g, err := spatial.ParseGraph(t.Context(), "edges", []byte(text)); err != nil {
			wantBadInput(t, err, "edges")
		} else if g.Nodes() == 0 {
			t.Error("the graph has no nodes")
		}
	})
}
