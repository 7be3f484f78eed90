"""Goals with sums, maxima and arrays: each is taken apart until scalar goals are left."""
