// A file list, with paths from its own folder.
+incdir+vendor
+define+BYTES=2
-y ../styles
vendor/glbl.v
two_clocks.v
