package classfile

import _ "time/tzdata" // Windows has no database of the zones that deadlines name
