<alloy>
  <instance bitwidth="4" maxseq="4" mintrace="-1" maxtrace="-1" command="Run show" filename="" tracelength="1" looplength="1">
    <sig label="seq/Int" ID="0" parentID="1" builtin="yes"/>
    <sig label="Int" ID="1" parentID="2" builtin="yes"/>
    <sig label="univ" ID="2" builtin="yes"/>
    <sig label="String" ID="3" parentID="2" builtin="yes"/>
    <sig label="this/A" ID="4" parentID="2">
      <atom label="A$0"/>
      <atom label="A$1"/>
      <atom label="A$2"/>
    </sig>
    <field label="f" ID="5" parentID="4">
      <tuple>
        <atom label="A$0"/>
        <atom label="A$0"/>
      </tuple>
      <tuple>
        <atom label="A$1"/>
        <atom label="A$2"/>
      </tuple>
      <tuple>
        <atom label="A$2"/>
        <atom label="A$1"/>
      </tuple>
      <types>
        <type ID="4"/>
        <type ID="4"/>
      </types>
    </field>
  </instance>
</alloy>
