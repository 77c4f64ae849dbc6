" Syntax highlighting for the text files of jarfs. Of two matches at one place, the later wins.
if exists('b:current_syntax')
  finish
endif

" A dot or a slash is part of a word, so that a package called `module` is no keyword.
syntax iskeyword @,48-57,_,$,/,.
syntax keyword jarfsModifier public protected private abstract static final transient volatile synchronized native strictfp default sealed open transitive
syntax keyword jarfsKeyword class interface record module extends super implements permits throws requires exports opens uses provides with to of
syntax keyword jarfsPrimitive void boolean byte char short int long float double
syntax keyword jarfsConstant true false

syntax match jarfsDescriptor '[ :]\@1<=\%(([0-9A-Za-z_$/;[]*)[0-9A-Za-z_$/;[]\+\|\[*L[0-9A-Za-z_$]\+/[0-9A-Za-z_$/]\+;\)'
syntax match jarfsMethod '\%(<init>\|<clinit>\|[0-9A-Za-z_$]\+\)\ze:\?('
syntax match jarfsNumber '-\?\<\%(0x\x\+\|\d\+\%(\.\d\+\%(E-\?\d\+\)\?\)\?[Lfd]\?\|NaN[fd]\?\|Infinity[fd]\)\>'
syntax match jarfsConstant '\<ACC_[A-Z_]\+\>'
syntax match jarfsModifier '\<value\ze \%(class\|record\) '
syntax match jarfsAnnotation '@[A-Za-z_$][0-9A-Za-z_$.]*'
syntax match jarfsTitle '^ *\%(\u\a*\|StackMap \w\+\|Exception table\|Constant pool\|descriptor\|flags\|m\w\+ version\|\w\+_class\|trailing bytes\):\ze\%( \|$\)'
syntax match jarfsDirective '^ \+\%(start\|end\) local\>'
syntax match jarfsLead '^\%([ 0-9]\{8,10}: \| \{10,}\)\%(@\d\+ \)\?\%(bootstrap \)\?\%(\.line\|\l[a-z0-9_]\+\)\ze\%( \|$\)' contains=jarfsLabel,jarfsLine,jarfsInstruction
syntax match jarfsInstruction '\<\l[a-z0-9_]\+' contained
syntax match jarfsLine '\.line' contained
syntax match jarfsLabel '\d\+\ze:' contained
syntax match jarfsNumber '^ \+\x\x\%( \x\x\)*$'
syntax match jarfsComment ' \@1<=\%(//.*\|/\* .\{-} \*/\)'
syntax match jarfsEscape '\\\%(u\x\{4}\|x\x\x\|.\)'
syntax match jarfsString "'\%(\\u\x\{4}\|\\.\|[^'\\]\)'"
syntax region jarfsString start='"' end='"' contains=jarfsEscape oneline

highlight default link jarfsAnnotation PreProc
highlight default link jarfsComment Comment
highlight default link jarfsConstant Constant
highlight default link jarfsDescriptor Type
highlight default link jarfsDirective PreProc
highlight default link jarfsEscape SpecialChar
highlight default link jarfsInstruction Statement
highlight default link jarfsKeyword Keyword
highlight default link jarfsLabel Label
highlight default link jarfsLine jarfsDirective
highlight default link jarfsMethod Function
highlight default link jarfsModifier StorageClass
highlight default link jarfsNumber Number
highlight default link jarfsPrimitive Type
highlight default link jarfsString String
highlight default link jarfsTitle Title

let b:current_syntax = 'jarfs'
