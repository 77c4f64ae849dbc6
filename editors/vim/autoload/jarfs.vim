" The 'tagfunc' of a listing. A reference is no keyword to Vim, so this finds it at the cursor.

let s:member = '[^ ,]\+\.[^.;[/:"]\+:\%(([^ )]*)\)\=\[*\%(L[^;]\+;\|[BCDFIJSVZ]\)'
let s:descriptor = '\%(^\|[ :(;[)]\)[BCDFIJSZ[]*L\zs[^ .;<]\+\ze[;<]'
let s:class = '[^] ,;:<>()[{}@="]\+'

" Each match in the line that does not end before the cursor, as its column and its text.
function s:Matches(pattern) abort
  let [matches, from] = [[], 0]
  while 1
    let [text, start, from] = matchstrpos(getline('.'), a:pattern, from, 1)
    if start < 0
      return matches
    elseif from >= col('.')
      call add(matches, [max([start + 1, col('.')]), text])
    endif
  endwhile
endfunction

function s:Named(name) abort
  return taglist('^' . escape(a:name, '\.*[~^$') . '$')
endfunction

" The tags of the reference at the cursor, or else of the next one in the line.
function s:AtCursor() abort
  let members = s:Matches(s:member)
  if !empty(members)
    return s:Named(members[0][1])
  endif
  for [_, name] in sort(s:Matches(s:descriptor) + s:Matches(s:class), {a, b -> a[0] - b[0]})
    let tags = s:Named(tr(name, '/', '.'))
    if !empty(tags)
      return tags
    endif
  endfor
  return []
endfunction

" Vim takes the $Entry in a tag's path for a variable, and honours escapes only beside a wildcard.
function s:Escaped(path) abort
  return substitute(fnameescape(fnamemodify(a:path, ':p')), '\a$', '[&]', '')
endfunction

function jarfs#Tags(pattern, flags, info) abort
  if a:flags =~# '[ir]'
    let tags = taglist(a:pattern)
  else
    let tags = a:flags =~# 'c' ? s:AtCursor() : s:Named(a:pattern)
  endif
  return map(tags, {_, tag -> extend(tag, {'filename': s:Escaped(tag.filename)})})
endfunction
