" Makes Ctrl-] follow a reference in a listing. The tags come from `jarfs mount --show tags`.
if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

" The file is called tags~2 where a source has its own tags.
setlocal tags^=./tags;,./tags~2;
setlocal tagcase=match
setlocal tagfunc=jarfs#Tags

let b:undo_ftplugin = 'setlocal tags< tagcase< tagfunc<'
